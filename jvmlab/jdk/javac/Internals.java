import com.sun.source.util.JavacTask;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Set;
import javax.tools.JavaFileObject;

/**
 * All that a head start needs of javac beyond its public API. It is reached by reflection, so that
 * a JDK which has changed it is only slower.
 */
final class Internals {
    private final Object context;
    private final Object names;
    private final Object finder;
    private final Object base;
    private final Method fromString;
    private final Method loadClass;

    Internals(JavacTask task) throws ReflectiveOperationException {
        context = type("api.BasicJavacTask").getMethod("getContext").invoke(task);
        names = instance("util.Names");
        finder = instance("code.ClassFinder");
        base = type("code.Symtab").getField("java_base").get(instance("code.Symtab"));
        fromString = type("util.Names").getMethod("fromString", String.class);
        loadClass = type("code.ClassFinder")
                .getMethod("loadClass", type("code.Symbol$ModuleSymbol"), type("util.Name"));
    }

    void readFromBase(String binaryName) throws ReflectiveOperationException {
        loadClass.invoke(finder, base, fromString.invoke(names, binaryName));
    }

    /** The very set that javac will parse. */
    @SuppressWarnings("unchecked")
    Set<JavaFileObject> sources() throws ReflectiveOperationException {
        Method getFileObjects = type("main.Arguments").getMethod("getFileObjects");
        return (Set<JavaFileObject>) getFileObjects.invoke(instance("main.Arguments"));
    }

    /** javac has decided this at its start, when it was not known what it would compile. */
    void compileSeveralModules() throws ReflectiveOperationException {
        for (String name : List.of("comp.Modules", "jvm.ClassWriter")) {
            Field mode = type(name).getField("multiModuleMode");
            mode.setAccessible(true);
            mode.setBoolean(instance(name), true);
        }
    }

    private Object instance(String name) throws ReflectiveOperationException {
        return type(name).getMethod("instance", type("util.Context")).invoke(null, context);
    }

    private static Class<?> type(String name) throws ClassNotFoundException {
        return Class.forName("com.sun.tools.javac." + name);
    }
}
